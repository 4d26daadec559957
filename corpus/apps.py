from django.apps import AppConfig


class CorpusConfig(AppConfig):
    name = "corpus"

    def ready(self) -> None:
        """Register this app's jobs, sweeps and rules with the apps below it."""
        from baobian.jobs.registry import JOB_KINDS
        from corpus.documents import jobs as documents
        from corpus.duplicates import jobs as duplicates
        from corpus.imports import jobs as imports
        from corpus.subsets import jobs as subsets

        for jobs in (documents, duplicates, imports, subsets):
            JOB_KINDS.update(jobs.JOBS)
