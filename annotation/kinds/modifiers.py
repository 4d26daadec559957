"""Words that do not belong to an opinion word. The editor warns of them, and forbids nothing.

Characters that as often begin a plain word (好, 真, 超, 特, 无) are left out: a warning that is
often wrong is soon ignored.
"""

_NEGATORS = "不 不太 不够 不怎么 不是 不算 没 没有 毫无 毫不 并不 并非 绝不 从不 一点也不 一点都不"
_DEGREES = (
    "很 挺 蛮 太 最 更 较 颇 非常 特别 十分 极其 极为 极度 超级 相当 格外 过于 比较 有点 有些 稍微 "
    "略微 略显 越来越 这么 那么 真是 真的 实在是"
)
_ENDINGS = "极了 死了 透了 爆了 多了 得很 的很 得不得了 得要命 了点 了些"
_FIXED = (
    "不错 不好 不俗 不良 不满 不安 不幸 不凡 不菲 不佳 不足 不利 不便 不适 不爽 不妥 不当 不堪 "
    "不屑 不朽 不懈 不行 不赖 不孝 不公 不法 不快 不悦 不详 不祥 不测 不济 不值 不耐烦 不得了 "
    "不得已 不像话 不起眼 不可思议 不可或缺 不可多得 不可理喻 不尽人意 不尽如人意 不堪入目 "
    "不堪一击 不伦不类 不知所云 不同凡响 不负众望 不屈不挠 不虚此行 不过如此 不值一提 不务正业 "
    "不择手段 不折不扣 没劲 没用 没趣 没落 没戏 没辙 没意思 没精打采 挺拔 挺秀 蛮横 蛮不讲理 "
    "太平 最佳 更新 较真 较劲 不够"
)

MODIFIERS = {
    # Longest first, so that the warning for 不太耐用 names 不太.
    "before": sorted(f"{_NEGATORS} {_DEGREES}".split(), key=len, reverse=True),
    "after": _ENDINGS.split(),
    "fixed": _FIXED.split(),
}
