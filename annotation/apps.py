from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation.queue.sheets import AFTER_GOLD_CHANGES
        from annotation.services.guidelines import follow_gold
        from baobian.jobs.registry import load_jobs

        load_jobs("annotation.jobs")
        AFTER_GOLD_CHANGES.append(follow_gold)
