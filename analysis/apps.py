from django.apps import AppConfig


class AnalysisConfig(AppConfig):
    name = "analysis"

    def ready(self) -> None:
        """Register this app's jobs, sweeps and rules with the apps below it."""
        from analysis.campaigns import hooks as campaign_hooks
        from analysis.campaigns import jobs as campaigns
        from analysis.campaigns.conflicts_of_interest import refuse_competitors
        from analysis.learning import jobs as learning
        from analysis.learning import labellings, learners, retraining, suspected_errors
        from analysis.lexicons import jobs as lexicons
        from analysis.llm import jobs as llm
        from analysis.llm.services import delete_usage
        from analysis.runs import jobs as runs
        from analysis.seat import jobs as seat
        from analysis.seat.scheduling import sweep_seats
        from analysis.studies import jobs as studies
        from analysis.studies import services as study_services
        from analysis.suggestions import jobs as suggestions
        from annotation import hooks
        from baobian.accounts.access import WORKING_FOR_OTHERS
        from baobian.jobs.registry import JOB_KINDS, SWEEPS

        for jobs in (campaigns, learning, lexicons, llm, runs, seat, studies, suggestions):
            JOB_KINDS.update(jobs.JOBS)
        SWEEPS.extend(
            [retraining.sweep_learners, labellings.remove_orphans, study_services.remove_orphans]
        )
        SWEEPS.append(sweep_seats)

        WORKING_FOR_OTHERS.append(campaign_hooks.in_other_campaigns)
        hooks.BEFORE_JOINING.append(refuse_competitors)
        hooks.BEFORE_RESPLITTING.append(campaign_hooks.keep_sentence_ids)
        hooks.BEFORE_DELETING.extend(
            [campaign_hooks.unlink_tracks, learners.delete_learner, delete_usage]
        )
        hooks.AFTER_RELEASING.append(campaign_hooks.score_again)
        hooks.SUSPECTS_GOLD.append(suspected_errors.is_suspected)
        hooks.PROJECT_CARD_BUTTONS.append(suspected_errors.project_card_button)
