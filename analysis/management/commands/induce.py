from typing import Any

from analysis.management.studies import StudyCommand
from analysis.methods.network import SURVEYS


class Command(StudyCommand):
    help = "Find a corpus's opinion words and their polarities, and print them as JSON Lines."
    surveys = SURVEYS

    def handle(self, *args: Any, **options: Any) -> None:
        summary, rows = self.survey(options)
        if summary["skipped"]:
            names = ", ".join(summary["skipped"])
            note = f"Domains with too little to go on ({summary['skipped_count']}): {names}"
            self.stderr.write(note, style_func=str)
        self.write_rows(rows)
