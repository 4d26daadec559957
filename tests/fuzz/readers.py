"""Every reader of users' files, and sound files for each."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from analysis.methods.wordlists import read_lexicon
from analysis.scoring import TRACKS, score
from analysis.scoring.offline import OfflineScorer
from annotation.formats import FORMATS, READABLE, Writing, write_rows
from annotation.guidelines.markdown import to_html
from annotation.kinds import TRIPLE, WORD
from annotation.pairs.files import read_pairs, read_topics, read_words
from annotation.team.class_lists import read_class_file, read_pasted
from corpus.formats import Options, ReadState, read_documents, read_rows
from corpus.imports.preview import sentences_of
from corpus.text import dictionary
from tests.analysis.scoring import examples
from tests.annotation.exchange import helpers
from tests.annotation.exchange.helpers import as_bytes
from tests.annotation.exchange.test_preset_formats import PUBLISHED, load
from tests.annotation.exchange.test_round_trips import COLUMNS
from tests.annotation.projects.test_pair_files import CLASSIC, XML
from tests.corpus.files import rss, workbook, zipped
from tests.corpus.formats.test_file_types import COAE, PAGE, WEIBO

_TEXT = "屏幕很亮。“太贵了！”他说……\r\n👍3.5元"
_LABELLED = [
    {"id": row["id"], "text": row["text"], "annotator": "甲"}
    | TRIPLE.dump(TRIPLE.clean(row["text"], row, allow_neutral=True))
    for row in examples.SENTENCES[1:]
]
_LINES = {
    "word": "1\tt\tD1\t清晰\t屏幕清晰，做工\t1\n1\tt\tE1\t拖沓\t剧情拖沓\t-1\n",
    "sentence": "2\tt\tD1\t1\t0\n2\tt\tE1\t1\t-1\n",
    "triple": "3\tt\tD1\t2\t音质\t好\t1\n2\tt\tE1\t1\t-1\n",
    "retrieval": "4\tt\t101\tD1\t1\t0.9\t1\n4\tt\t102\tE1\t1\t0.5\t-1\n",
    "emotion": "id,label,confidence\nD1-1,anger,0.5\n",
}


def _jsonl(rows):
    return examples.jsonl(*rows).data


def _corpus(source):
    entries = read_documents(source, ReadState.of_documents(Options()))
    split = [sentences_of(entry, "auto") for entry in entries]
    return split, list(read_rows(source))


def _labels(kind, use, source):
    options = {"offsets": "utf16", "mapping": {"(no marks)": "void"}}
    return helpers.read(source.name, source.data, kind, use=use, **options)[0]


def _run(track, source):
    run = examples.checked(track, source).parsed()
    return score(type(run).loads(run.dumps()), examples.gold_of(track)).summary


def _gold(track, source):
    with TemporaryDirectory() as folder:
        (path := Path(folder, source.name)).write_bytes(source.data)
        offline = OfflineScorer(TRACKS[track])
        gold = offline.read_gold(path)
    score(offline.check(examples.jsonl(*examples.GOLD[track]), gold).parsed(), gold)


def _typed(read):
    """A form lets no NUL through."""
    return lambda source: read(source.data.decode(errors="replace").replace("\0", ""))


_CORPORA = {
    "a.txt": f"DOC1\t{_TEXT[:5]}\t1\nDOC2\t太贵\t-1\n",
    "lines.txt": _TEXT,
    "a.csv": f'id,text,domain,triples\n1,"{_TEXT}",手机,[]\n2,贵,,\n',
    "a.tsv": "标题\n编号\t正文\n1\t很亮\n",
    "a.jsonl": _jsonl(_LABELLED),
    "a.json": '[{"id": 1, "data": {"text": "很亮"}}, {"id": 2, "data": {"text": "贵"}}]',
    "page.json": '{"code": 0, "data": {"list": [{"id": 7, "content": "很亮"}]}}',
    "a.xlsx": workbook(表=[["id", "text", "n"], [1, _TEXT, 1.5], [2, "贵", True]]),
    "weibo.xml": WEIBO,
    "coae.xml": COAE,
    "a.rss": rss(("1", "&lt;p&gt;好&lt;/p&gt;"), ("2", "贵")),
    "a.html": PAGE,
    "a.zip": zipped({"语料/D00001.txt": _TEXT, "b.csv": "text\n太贵"}),
}
_LABEL_FILES = {
    f"{name}.{FORMATS[name].suffix}": b"".join(
        write_rows(name, _LABELLED, Writing(TRIPLE, COLUMNS, "utf16"))
    )
    for name in READABLE
    if not FORMATS[name].preset
}
_LEXICONS = {
    "a.csv": "word,polarity,strength,emotion,senses\n背刺,-1,7,怒,Aa01A01\n便宜,0,,,\n",
    "a.jsonl": _jsonl([{"word": "出圈", "polarity": 1, "strength": 3, "stop": False}]),
    "dutir.csv": "词语,词性种类,情感分类,强度,极性\n邋遢,adj,NN,7,2\n",
    "a.xlsx": workbook(表=[["背刺", -1, 7, "怒"]]),
    "cilin.txt": "Aa01A01= 人 士 人物\nAa01A02# 人类 生人\n",
    "a.tab": "# Wordnet\n00001740-a\tcmn:lemma\t能\n00001740-a\tcmn:lemma\t可以\n",
    "a.zip": zipped({"a.txt": "中文正面评价词语\t2\n\n漂亮 \n", "negative.txt": "# 贬义\n差\n"}),
}
_RUNS = {
    track: {"a.jsonl": _jsonl(examples.GOLD[track][:4]), f"a.{suffix}": lines}
    for track, lines in _LINES.items()
    for suffix in ["csv" if track == "emotion" else "txt"]
}
_HITS = [{"topic": "101", "id": "D1", "score": 2, "rank": 1, "label": "mixed"}]
READERS = {
    "corpus": (_corpus, _CORPORA),
    "labels": (partial(_labels, TRIPLE, "stated"), _LABEL_FILES | {"a.xml": WEIBO}),
    "word labels": (partial(_labels, WORD, "gold"), {"a.jsonl": _jsonl(examples.GOLD["word"])}),
    **{
        name: (
            lambda source, kind=kind: load(source.name, source.data, kind),
            {file: as_bytes(content)},
        )
        for name, (file, content, kind) in PUBLISHED.items()
    },
    "lexicon": (read_lexicon, _LEXICONS),
    "class list": (
        read_class_file,
        {"a.csv": "学号,姓名\n2021001,张三\n", "a.txt": "学号\t姓名\n007\t李四\n"},
    ),
    "pasted class": (_typed(read_pasted), {"a.txt": "学号\t姓名\n2021001\t张三\n"}),
    "topics": (read_topics, {"a.txt": CLASSIC, "a.xml": XML, "a.csv": "id,query\n7,房价\n"}),
    "pairs": (read_pairs, {"a.txt": "101 Q0 D1 1 0.5 t\n", "a.csv": "topic,document\n1,D1\n"}),
    "words": (read_words, {"a.txt": "清晰\tD1\n贵\n", "a.jsonl": '{"word": "贵", "id": "D1"}'}),
    "dictionary": (
        _typed(lambda text: dictionary.read_dictionary(text.splitlines())),
        {"a.txt": "性价比 300 n\n云计算\n"},
    ),
    "guideline": (_typed(to_html), {"a.md": "# 题\n\n|a|b|\n|-|-|\n|[c](d)|**e**|\n"}),
    "hits": (partial(_run, "retrieval"), {"a.run": "101 Q0 D1 1 0.5 t\n", "a.json": _jsonl(_HITS)}),
    "qrels": (partial(_gold, "retrieval"), {"a.qrels": "101 0 D1 2\n101 0 D2 0\n"}),
    **{f"{track} run": (partial(_run, track), files) for track, files in _RUNS.items()},
    **{f"{track} gold": (partial(_gold, track), files) for track, files in _RUNS.items()},
}
