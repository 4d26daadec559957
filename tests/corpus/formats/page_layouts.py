"""Pages in the layouts of Chinese sites. Each gives its HTML and the documents that it holds."""

# ruff: noqa: E501
from html import escape

NAMES = ["小鹿", "j***8", "山间的风", "Momo", "爱吃面的猫", "老周", "Tom_92", "一只橘子", "北窗"]
MENU = '<div><a href="/">首页</a> <a href="/a">频道</a> <a href="/l">登录</a></div>'
FOOT = '<div class="footer"><p>本站内容未经许可，不得转载。</p><a href="/c">联系我们</a></div>'
PARAGRAPHS = [
    "记者昨天了解到，城西的图书馆已经完成扩建，下月起重新开放，座位比原来多了一倍。",
    "馆方介绍，这次扩建历时一年，新增了少儿阅览室和自习区，开放时间也延长到晚上十点。",
    "附近居民认为，周边的停车位仍然不够，希望公交线路能够随之调整。",
]
ARTICLE = "\n".join(PARAGRAPHS)
STORY = "<h1>图书馆完成扩建</h1><div class='info'><span>2026-03-01 09:00</span> <span>本报记者</span></div>"
STORY += f"<div class='story'>{''.join(f'<p>{text}</p>' for text in PARAGRAPHS)}</div>"
ANSWER = "感谢您的光临，我们会继续改进，期待再次为您服务！"


def page(body):
    head = "<head><meta charset='utf-8'><title>页面</title></head>"
    return f"<html>{head}<body>{MENU}{body}{FOOT}</body></html>"


def each(template, texts, first=0):
    return "".join(
        template.format(
            i=i, name=NAMES[i % len(NAMES)], date=f"2026-03-{i % 28 + 1:02}", text=escape(text)
        )
        for i, text in enumerate(texts, first)
    )


def listing(before, template, after):
    return lambda texts: (page(before + each(template, texts) + after), list(texts))


film = listing(
    "<h1>短评</h1><div id='comments'>",
    """<div class="comment-item"><div class="comment"><h3><span class="comment-vote">
    <span class="votes">{i}</span> <a href="javascript:;">有用</a></span><span class="comment-info">
    <a href="/people/{i}/">{name}</a> <span>看过</span> <span class="comment-time">{date}</span>
    <span class="comment-location">北京</span></span></h3>
    <p class="comment-content"><span class="short">{text}</span></p></div></div>""",
    "</div><div><a href='?p=2'>后页 &gt;</a></div>",
)
forum = listing(
    "<h1>大家用得怎么样</h1><div id='postlist'>",
    """<div id="post_{i}"><table class="plhin"><tr><td class="pls" rowspan="2"><div class="authi">
    <a href="space-uid-{i}.html">{name}</a></div><p><em>中级会员</em></p>
    <dl><dt>积分</dt><dd>3{i}</dd><dt>注册时间</dt><dd>2019-1-5</dd></dl></td><td class="plc">
    <div class="pi"><strong><a href="#">{i}楼</a></strong><em>发表于 {date} 10:20</em> |
    <a href="#">只看该作者</a></div><table><tr><td class="t_f">
    <div class="quote"><blockquote>前面有人说过，这里再引用一下。</blockquote></div>{text}</td></tr></table>
    </td></tr><tr><td class="plc"><div class="sign">路虽远，行则将至，第{i}天。</div>
    <a href="#">回复</a> <a href="#">举报</a></td></tr></table></div>""",
    "</div>",
)
microblog = listing(
    "<div class='list_ul'>",
    """<div class="list_li"><div class="list_con"><div class="WB_text"><a href="//w.example/{i}">{name}</a>：{text}</div>
    <div class="WB_func"><ul><li><a href="#">举报</a></li><li><a href="#">回复</a></li><li><a href="#">赞 {i}</a></li></ul>
    <div class="WB_from">{date} 08:15 来自广东</div></div></div></div>""",
    "</div>",
)
hashed = listing(
    "<div class='css-9xk2'>",
    """<div class="_1fQz"><div class="_a9Bc"><span class="_77Kd">{name}</span><span class="_p0Lm">金牌会员</span></div>
    <div class="_zZ3e">{text}</div><div class="_m4Rt"><span>{date}</span><span>回复</span></div></div>""",
    "</div>",
)
no_classes = listing(
    "<div>",
    "<div><div>{name}</div><div>{text}</div><div>{date} <a href='#'>回复</a></div></div>",
    "</div>",
)
rows_in_turns = listing(
    "<h2>网友留言</h2><table>",
    "<tr><td><b>{name}</b> 发表于 {date}</td></tr><tr><td>{text}</td></tr>",
    "</table>",
)
titled = listing(
    "<div class='review-list'>",
    """<div><div class="review-item"><header><a class="name" href="/people/{i}">{name}</a>
    <span>{date}</span></header><h2><a href="/review/{i}">看完之后想说的第{i}件事</a></h2>
    <div class="short-content">{text}&nbsp;(<a href="#">展开</a>)</div></div></div>""",
    "</div>",
)


def restaurant(texts):
    items = ""
    for i, text in enumerate(texts):
        words = '<div class="review-words">{text}</div>'
        if len(text) > 20:
            start = escape(text[:16]).replace("{", "{{").replace("}", "}}")
            words = f"""<div class="review-truncated-words">{start}...<div class="more-words">
            <a href="#">展开评价</a></div></div><div class="review-words Hide">{{text}}
            <div class="less-words"><a href="#">收起评价</a></div></div>"""
        template = f"""<li><div class="main-review"><div class="dper-info"><a class="name">{{name}}</a></div>
        <div class="review-rank"><span class="item">口味：4.5</span><span class="item">环境：4.0</span></div>{words}
        <div class="misc-info"><span class="time">{{date}} 12:30</span><span class="shop">老街面馆</span>
        <a href="#">赞</a><a href="#">回应</a></div></div></li>"""
        items += each(template, [text], i)
    return page(f"<div class='reviews-items'><ul>{items}</ul></div>"), list(texts)


def shop(texts):
    items, found = "", []
    for i, text in enumerate(texts):
        answer = f"<div class='recomment'><p>商家回复：{ANSWER}</p></div>" if i % 3 == 0 else ""
        template = f"""<div class="comment-item"><div class="user-column"><div class="user-info">{{name}}</div>
        <div class="user-level"><a href="/plus">PLUS会员</a></div></div><div class="comment-column">
        <p class="comment-con">{{text}}</p><div class="order-info"><span>深空灰</span><span>256GB</span>
        <span>{{date}} 20:11</span></div><a href="#">举报</a>{answer}</div></div>"""
        items += each(template, [text], i)
        found += [text, ANSWER] if answer else [text]
    return page(f"<div id='comment'>{items}</div>"), found


def news_with_hot_comments(texts):
    template = """<div class="item"><a class="nick" href="#">{name}</a><span class="t">{date}</span>
    <div class="txt">{text}</div><a href="#">顶(3)</a> <a href="#">回复</a></div>"""
    hot = f"<div class='hot-list'><h3>热门评论</h3>{each(template, texts[:2])}</div>"
    every = f"<div class='new-list'><h3>最新评论</h3>{each(template, texts)}</div>"
    return page(f"<div class='main'>{STORY}</div>{hot}{every}"), [ARTICLE, *texts]


def nested_replies(texts):
    template = """<li class="comment"><article class="comment-body"><footer class="comment-meta">
    <b class="fn">{name}</b> <span class="says">说：</span> <a href="#c{i}"><time>{date} 下午3:05</time></a></footer>
    <div class="comment-content"><p>{text}</p></div><a href="#">回复</a></article>"""
    items = ""
    for first in range(0, len(texts), 3):
        thread = [
            each(template, [text], i) for i, text in enumerate(texts[first : first + 3], first)
        ]
        items += "<ol class='children'>".join(thread) + "</li></ol>" * (len(thread) - 1) + "</li>"
    body = f"<article>{STORY}</article><div id='comments'><ol>{items}</ol></div>"
    return page(body), [ARTICLE, *texts]


def article_with_teasers(texts):
    teaser = """<li><h3><a href="/n/{i}">城东第{i}所小学今年秋天开始招生</a></h3><p>{text}</p>
    <span>{name}</span> <span>{date}</span> <a href="#">评论(3)</a></li>"""
    links = each("<li><a href='/n/{i}'>{text}</a> <span>{date}</span></li>", texts)
    body = f"<article>{STORY}</article><ul>{each(teaser, texts)}</ul><ul>{links}</ul>"
    return page(body), [ARTICLE]


LAYOUTS = {
    "film": film,
    "forum": forum,
    "microblog": microblog,
    "hashed": hashed,
    "no_classes": no_classes,
    "rows_in_turns": rows_in_turns,
    "titled": titled,
    "restaurant": restaurant,
    "shop": shop,
    "news_with_hot_comments": news_with_hot_comments,
    "nested_replies": nested_replies,
    "article_with_teasers": article_with_teasers,
}
