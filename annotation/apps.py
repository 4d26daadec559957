from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        """Register this app's jobs, sweeps and rules with the apps below it."""
        from annotation.documents import jobs as documents
        from annotation.exchange import jobs as exchange
        from annotation.guidelines.services import update_examples
        from annotation.items import jobs as items
        from annotation.projects import jobs as projects
        from annotation.queue.leases import end_leases_of, expire_overdue_leases
        from annotation.queue.state import AFTER_GOLD_CHANGES
        from annotation.releases import jobs as releases
        from annotation.statistics import jobs as statistics
        from annotation.team.access import in_other_projects
        from baobian.accounts.access import WORKING_FOR_OTHERS
        from baobian.accounts.services import ON_DEACTIVATION
        from baobian.jobs.registry import JOB_KINDS, SWEEPS

        for jobs in (documents, exchange, items, projects, releases, statistics):
            JOB_KINDS.update(jobs.JOBS)
        SWEEPS.extend([expire_overdue_leases, exchange.delete_old_uploads])

        WORKING_FOR_OTHERS.append(in_other_projects)
        ON_DEACTIVATION.append(end_leases_of)
        AFTER_GOLD_CHANGES.append(update_examples)
