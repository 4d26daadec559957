"""How well models and people are judged: python -m benchmarks.judging [DATA]

DATA holds `people-and-models-cebab`. Without it, only the simulations run.
"""

import json
from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import permutations
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

from annotation.agreement.alternative import AlternativeTest
from annotation.agreement.audit import Audit
from annotation.agreement.outliers import often_wrong
from annotation.kinds import SENTENCE
from annotation.kinds.answers import Answer

DRAWS, LABELS = 1000, "abc"
# The model's label, three voters', an arbiter's, and that of a person who only judges the gold.
Case = Sequence[str]


def gold(first: str, second: str, third: str, arbiter: str) -> str:
    return first if first in (second, third) else second if second == third else arbiter


def both_golds(case: Case) -> tuple[str, str]:
    """By people alone, and with the model first. A ruling is taken to change nothing."""
    model, first, second, third, arbiter = case[:5]
    return (theirs := gold(first, second, third, arbiter)), gold(model, second, first, theirs)


def audited(cases: Sequence[Case]) -> dict[str, Any]:
    audit = Audit(SENTENCE)
    for case, times in Counter(tuple(case[:5]) for case in cases).items():
        model, first, second = map(Answer, case[:3])
        theirs, its = map(Answer, both_golds(case))
        audit.add(model, [first, second], theirs, its, times)
    return audit.result()


def check_audit(name: str, cases: Sequence[Case]) -> None:
    golds = [(*both_golds(case), case[-1]) for case in cases]
    truth = {
        "changed": fmean(theirs != its for theirs, its, _ in golds),
        "loss": fmean((theirs == judge) - (its == judge) for theirs, its, judge in golds),
    }
    print(f"{name}: gold changed {truth['changed']:.3f}, true loss {truth['loss']:.3f}")
    random = Random(0)
    for size in (100, 300, 1000):
        results = [audited(random.choices(cases, k=size)) for _ in range(DRAWS)]
        covered = {
            key: fmean(
                each[key].get("low", 0) <= max(true, 0) <= each[key]["high"] for each in results
            )
            for key, true in truth.items()
        }
        print(
            f"  {size:4} items: estimate {fmean(each['loss']['share'] for each in results):.3f},",
            *(f"{key} covered {share:.3f}," for key, share in covered.items()),
            f"warned {fmean(each['harmful'] for each in results):.3f}",
        )


def answer(random: Random, truth: str, accuracy: float) -> str:
    return truth if random.random() < accuracy else random.choice(LABELS.replace(truth, ""))


def simulated(model: tuple[float, float], people: tuple[float, float]) -> list[Case]:
    """Accuracies are on easy items, and on the fifth that are hard."""
    random = Random(0)
    return [
        [answer(random, "a", each[number % 5 == 0]) for each in (model, *[people] * 5)]
        for number in range(100_000)
    ]


def warned_of(random: Random, skills: list[float], pair: Callable[[], Sequence[int]]) -> set[int]:
    """80 answers a person, judged by their partners and by the gold. Third people are good."""
    beside: dict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
    golds: dict[int, tuple[int, int]] = {}
    for _ in range(40 * len(skills)):
        given = {each: answer(random, "a", skills[each]) for each in pair()}
        first, second = given.values()
        settled = gold(first, second, answer(random, "a", max(skills)), "a")
        for person, partner in permutations(given):
            for scores, other in ((beside[partner], given[partner]), (golds, settled)):
                right, answered = scores.get(person, (0, 0))
                scores[person] = right + (given[person] == other), answered + 1
    return often_wrong(*beside.values()) | often_wrong(golds)


def check_people() -> None:
    random = Random(0)
    for good, poor in ((0.975, 0.975), (0.8, 0.8), (0.975, 0.75), (0.975, 0.5)):
        for fixed in (0, 0.5, 1):

            def pair(fixed: float = fixed) -> Sequence[int]:
                first = random.randrange(16)
                return (
                    (first, first ^ 1) if random.random() < fixed else random.sample(range(16), 2)
                )

            found = [warned_of(random, [poor] + [good] * 15, pair) for _ in range(DRAWS)]
            print(
                f"One at {poor}, 15 at {good}, {fixed:.0%} of items in fixed pairs:",
                f"warned of them {fmean(0 in each for each in found):.3f},",
                f"of their partner {fmean(1 in each for each in found):.3f},",
                f"of anyone else {fmean(bool(each - {0, 1}) for each in found):.3f}",
            )


def check_real(folder: Path) -> None:
    lines = (folder / "people-and-models-cebab" / "labels.jsonl").read_text("utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    for model in rows[0]["models"]:
        test, cases = AlternativeTest(SENTENCE), []
        for row in rows:
            people = {name: Answer(label) for name, label in row["people"].items()}
            test.add(Answer(row["models"][model]), people)
            orders = permutations(row["people"].values())
            # With only four people, the third is also the arbiter.
            cases += [(row["models"][model], a, b, c, c, d) for a, b, c, d in orders]
        result = test.result()
        check_audit(model, cases)
        print(
            "  winning rate {winning_rate:.2f}, advantage {advantage_probability:.2f}".format_map(
                result
            )
        )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    if data := parser.parse_args().data:
        check_real(data)
    even, uneven = (0.92, 0.92), (0.98, 0.65)
    check_audit("As good as people", simulated(even, even))
    check_audit("As good as people, with hard items", simulated(uneven, uneven))
    check_audit("Worse everywhere", simulated((0.7, 0.7), even))
    check_audit("Worse on hard items", simulated((0.98, 0.35), uneven))
    check_audit("Worse on easy items", simulated((0.8, 0.65), uneven))
    check_people()


if __name__ == "__main__":
    main()
