import random
from collections import Counter
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from annotation.releases.splits import Splitter
from corpus.duplicates.minhash import jaccard, trigrams


def deal(documents, seed=1, dev=10, test=10, earlier=None, domain=lambda key: ""):
    splitter = Splitter(seed, dev, test)
    rows = [(key, text) for key, texts in documents.items() for text in texts]
    for key, text in rows:
        splitter.add(key, domain(key), text)
    homes, splits, *_ = splitter.assign(earlier or {})
    return homes, [(*row, split) for row, split in zip(rows, splits, strict=True)]


def reviews(count, *shared):
    return {f"D{n}": [f"第{n}句", f"又是{n}", *shared] for n in range(count)}


@given(
    st.lists(
        st.lists(st.sampled_from("甲乙丙丁戊己庚辛壬癸"), min_size=1, max_size=4), max_size=30
    ),
    st.integers(0, 5),
    st.integers(0, 50),
    st.integers(0, 50),
)
def test_no_sentence_is_in_two_splits_and_no_document_is_cut(texts, seed, dev, test):
    homes, rows = deal({f"D{n}": each for n, each in enumerate(texts)}, seed, dev, test)
    kept = {(text, split) for _, text, split in rows if split != "withheld"}
    assert len(kept) == len({text for _, text, _ in rows})
    for key, _, split in rows:
        assert split == homes[key] or (split == "withheld" and homes[key] != "test")


def test_a_sentence_in_every_document_neither_leaks_nor_joins_them():
    homes, rows = deal(reviews(100, "好评！"))
    assert Counter(homes.values()) == {"train": 80, "dev": 10, "test": 10}
    assert Counter(split for _, text, split in rows if text == "好评！") == {
        "test": 10,
        "withheld": 90,
    }


def test_another_script_or_width_is_still_the_same_sentence():
    documents = {"A": ["质量很好！", "一"], "B": ["質量 很好!", "二"]}
    _, rows = deal(documents, earlier={"A": "test", "B": "train"})
    assert [split for *_, split in rows] == ["test", "test", "withheld", "train"]


def test_a_crowd_of_identical_documents_stays_together_and_does_not_swamp_the_test_set():
    for seed in range(5):
        homes, rows = deal(reviews(100) | {f"C{n}": ["好评"] for n in range(200)}, seed)
        assert {homes[f"C{n}"] for n in range(200)} == {"train"}
        assert Counter(split for *_, split in rows) == {"train": 320, "dev": 40, "test": 40}


def test_each_domain_gets_its_share_and_tiny_ones_add_up():
    homes, _ = deal(reviews(100), domain=lambda key: "甲" if int(key[1:]) < 20 else "乙")
    assert Counter(homes[f"D{n}"] for n in range(20)) == {"train": 16, "dev": 2, "test": 2}
    homes, _ = deal(reviews(100), domain=str)
    assert Counter(homes.values()) == {"train": 80, "dev": 10, "test": 10}


def test_the_seed_decides_and_the_order_does_not():
    homes, _ = deal(reviews(50))
    assert deal(dict(reversed(reviews(50).items())))[0] == homes
    assert deal(reviews(50), seed=2)[0] != homes


def test_documents_stay_put_as_the_corpus_grows():
    first, _ = deal(reviews(50))
    second, _ = deal(reviews(200), earlier=first)
    assert first.items() <= second.items()
    assert Counter(second.values()) == {"train": 160, "dev": 20, "test": 20}


def prose(number, length=30):
    rng = random.Random(number)
    return "".join(chr(rng.randrange(0x4E00, 0x9FA0)) for _ in range(length))


def test_near_duplicates_go_together_and_none_is_withheld():
    documents = {f"D{n}": [prose(n)] for n in range(50)}
    documents |= {f"C{n}": [f"{prose(n)[:15]}不{prose(n)[15:]}"] for n in range(50)}
    homes, rows = deal(documents)
    assert all(homes[f"D{n}"] == homes[f"C{n}"] for n in range(50))
    assert Counter(split for *_, split in rows) == {"train": 80, "dev": 10, "test": 10}


def test_a_review_and_its_sentence_are_never_in_two_splits():
    documents = {f"D{n}": [f"{prose(n, 9)}。{prose(n + 100)}。"] for n in range(50)}
    documents |= {f"S{n}": [prose(n, 9)] for n in range(50)}
    splits = {key: split for key, _, split in deal(documents, dev=20, test=20)[1]}
    assert all(len({splits[f"D{n}"], splits[f"S{n}"]} - {"withheld"}) == 1 for n in range(50))
    assert Counter(splits.values())["test"] == 20


def test_near_duplicates_that_an_earlier_release_parted_stay_put_and_the_weaker_is_withheld():
    documents = {"A": [prose(1), "很好"], "B": [prose(1), "很差"], "C": [prose(2)]}
    earlier = {"A": "test", "B": "train", "C": "train"}
    homes, rows = deal(documents, earlier=earlier)
    assert homes == earlier
    assert [split for *_, split in rows] == ["test", "test", "withheld", "withheld", "train"]


def test_a_chain_of_near_duplicates_neither_leaks_nor_swallows_a_split():
    text = prose(1, 1000)
    _, rows = deal({f"D{n}": [text[3 * n : 3 * n + 30]] for n in range(300)})
    sizes = Counter(split for *_, split in rows)
    assert min(sizes["dev"], sizes["test"]) >= 15
    assert sizes["train"] >= 150
    kept = [(trigrams(text), split) for _, text, split in rows if split != "withheld"]
    assert all(jaccard(a, b) < 0.7 for (a, x), (b, y) in combinations(kept, 2) if x != y)


def test_a_stock_phrase_that_is_a_whole_document_is_not_held_out():
    documents = {f"D{n}": [f"{prose(n)}。好评！"] for n in range(19)} | {"S": ["好评"]}
    for seed in range(20):
        _, rows = deal(documents, seed)
        sizes = Counter(split for *_, split in rows)
        assert sizes == {"train": 15, "dev": 2, "test": 2, "withheld": 1}
