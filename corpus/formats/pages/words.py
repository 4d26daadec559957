"""What a piece of text, or a class name, says about its part in a page."""

import re
from enum import Enum, IntEnum, auto
from functools import lru_cache


class Part(Enum):
    TEXT = auto()
    LINK = auto()
    NAME = auto()
    DATE = auto()
    BUTTON = auto()
    # Counts, ratings, places, and the like.
    LABEL = auto()


class Cue(IntEnum):
    """Bits. IntFlag is slow."""

    REVIEW = 1
    REPLY = 2
    CONTENT = 4
    NAME = 8
    # Inside a review, and not what its author wrote there.
    EXTRA = 16
    # Around the page's content.
    MARGIN = 32
    DATE = 64


_CUES = {
    Cue.REVIEW: r"\b(?:\w*comments?\w*|reviews?\w*|cmt\w*|comm|pinglun|pl|dianping|evaluat\w+"
    r"|repl(?:y|ies)\w*|floor|liuyan|feedback|rate)\b",
    Cue.REPLY: r"\b(?:\w*repl(?:y|ies)\w*|answer|response|recomment|append|explain|children|lzl)\b",
    Cue.CONTENT: r"\b(?:content|con|cont|text|txt|words|body|message|msg|short|ctt|detail)\b",
    Cue.NAME: r"\b(?:(?:user|nick|u|screen)?name|nick|author|user|fn|poster|authi)$",
    Cue.DATE: r"(?:date|time)$",
    Cue.EXTRA: r"\b(?:sign|signature|sig|\w*quote|bio|sku|order|tags?|badge|level|medal|pstatus"
    r"|recommend|tips?)\b",
    Cue.MARGIN: r"\b(?:nav|navbar|menu|aside|side|sidebar|foot|footer|related?|recommend\w*|rank\w*"
    r"|recent|copyright|breadcrumbs?)\b",
}
_CUE_PATTERNS = [(cue, re.compile(pattern, re.MULTILINE)) for cue, pattern in _CUES.items()]
_WORD_BREAK = re.compile(r"[-_\d]+|(?<=[a-z])(?=[A-Z])")

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?"
_YEAR = r"(?:19|20)\d\d"
DATE = re.compile(
    rf"(?<![\d.])(?:(?:{_YEAR}|\d\d) ?[-/年] ?\d\d? ?[-/月] ?\d\d?(?: ?日)?|{_YEAR}\.\d\d?\.\d\d?"
    rf"|{_YEAR}(?:年\d\d?月|-\d\d)|\d\d?月\d\d?日|[01]\d-[0-3]\d|\d\d?-\d\d?(?= {_CLOCK})"
    rf"|[今昨前]天(?= ?{_CLOCK}|$)|(?:\d+|半) ?(?:秒|分钟|分鐘|小时|小時|天|周|个月|月|年)前"
    r"|刚刚$|\d+ (?:minute|hour|day|week|month|year)s? ago"
    rf"|(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]* \d\d?, {_YEAR})"
    rf"(?:[ T]?(?:[上下]午 ?)?{_CLOCK})?(?!\d)"
)
# Such as 03.12, which is a date only where the page says so.
BARE_DATE = re.compile(r"\d\d?[.:/-]\d\d?")
HAS_YEAR = re.compile(_YEAR)
_PLACE = r"(?:来自|來自|IP ?属地|IP|发布于|发表于)[:： ]?[^\s，。！？]{0,16}"
_DATE_WORDS = re.compile(
    r"(?:最后)?(?:发表|發表|发布|更新|编辑|评论|点评|回复|入住|出游|购买|追评|评价)(?:于|於|时间|日期)?"
    rf"|时间|日期|第?\d+ ?[楼樓F#]|#\d+|{_PLACE}|[于在说]\b|\b于"
)
_BUTTONS = (
    r"回[复覆应]|回復|[点點]?[赞讚]同?|有用|没用|[举舉][报報]|投诉|分享|收藏|转发|[评評][论論]|引用|删除"
    r"|编辑|支持|反对|顶|踩|关注|私信|发消息|打赏|道具|使用道具|只看(?:该作者|楼主|TA)|喜欢|点评"
    r"|[Rr]eply|[Ll]ike|[Rr]eport|[Ss]hare"
)
_MORE = (
    r"(?:展[开開]|收起|查看|显示|阅读|点击查看|加载)(?:全部|全文|更多|所有|剩余|其余|详情|原图|大图|对话)*"
    r" ?(?:\d+ ?条)?(?:评论|点评|回复|回应|评价)?[cd]?|全文|更多|共\d+条回复|[Rr]ead more"
)
_AROUND = r"[\W\d_万]*+"
BUTTON = re.compile(rf"{_AROUND}(?:(?:{_BUTTONS}|{_MORE}){_AROUND})+")
MORE = re.compile(rf"\W*(?:{_MORE})\W*")
TRAILING_MORE = re.compile(r"(?:(?<=[…. ])|[(（\[])(?:展开|收起)(?:全文|全部|评论)?[)）\]]?$")
_LABEL = re.compile(
    rf"[\W\d_]*(?:[楼樓F分星条]|人(?:觉得|认为)?(?:有用|赞))?\W*|{_PLACE}|楼主|沙发|板凳|地板|看过|读过"
    r"|(?:Lv|LV|VIP)\.? ?\d*|[^\W\d]{2,5}[:：] ?[¥￥]?[\d.]+ ?[分元星]?"
    r"|.{0,8}用户(?:未|没有)(?:及时)?(?:填写|做出|作出)评[价论].{0,14}|该(?:评论|回复)已被?删除\W*"
    r"|本帖最后由.{1,50}编辑"
)
# Such as 商家回复：, before what the shop wrote.
REPLY_LEAD = re.compile(
    r"[\[【]?(?:(商家|店家|酒店|卖家|掌柜|客服|官方|房东|作者|商户|景区|\w{0,12}(?:店|客服))的?"
    r"(?:回复|回应|解释)|(?:购买|收货)?(?:\d+天后|当天)?(?:追评|追加评[论价]))(?:[\]】][:：]?|[:：]|$)\s*"
)
ADDRESSEE = re.compile(r"回复 ?@?[^\s:：，。]{1,30} ?[:：]\s*")
REVIEWS_HEADING = re.compile(r"(?<!写)(?:评论|評論|点评|留言|短评|跟帖|[户品客部]评价)(?![员家：])")
PROFILE = re.compile(r"/(?:u|users?|people|members?|profile|space|home|author)\b|\buid\b")
ANONYMOUS = re.compile(r"^$|匿名|游客|[网網]友$|用户$|[Aa]nonymous")
ELLIPSIS = re.compile(r"(?:\.\.\.|…)[\s(（)）]*$")
_STOP = re.compile(r"[，。！？；…～~!?]|[^\x00-\x7f][,.;]")
_SIGNS = re.compile(r"[\s\W]+")
_SEPARATORS = re.compile(r"[\s|/·•:：,()（）\[\]【】<>»›—\ue000-\uf8ff-]*")
_SHORT = 60


@lru_cache(4096)
def cues_in(names: str) -> int:
    words = "\n".join(_WORD_BREAK.sub(" ", name).strip() for name in names[:200].split()).lower()
    return sum(int(cue) for cue, pattern in _CUE_PATTERNS if pattern.search(words))


def part_of(text: str) -> Part:
    """By its words alone. A review may be just 赞 or 666, which only its place can tell."""
    return Part.TEXT if len(text) > _SHORT else _part_of_short(text)


@lru_cache(4096)
def _part_of_short(text: str) -> Part:
    if DATE.search(text) and not _STOP.search(text) and is_name(beside_date(text) or "x"):
        return Part.DATE
    if BUTTON.fullmatch(text) and not _STOP.search(text.strip("…")):
        return Part.BUTTON
    return Part.LABEL if _LABEL.fullmatch(text) else Part.TEXT


def beside_date(text: str) -> str:
    """The name in a line such as 小王 发表于 2026-03-01."""
    rest = _DATE_WORDS.sub(" ", DATE.sub(" ", text))
    return " ".join(word for word in rest.split() if squash(word) and not BUTTON.fullmatch(word))


def is_name(text: str) -> bool:
    return 0 < len(text) <= (24 if text.isascii() else 18) and not _STOP.search(text)


def is_sentence(text: str) -> bool:
    return len(text) > 3 and not is_name(text)


def is_separator(text: str) -> bool:
    return bool(_SEPARATORS.fullmatch(text))


def squash(text: str) -> str:
    return _SIGNS.sub("", text)
