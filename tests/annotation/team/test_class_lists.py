import pytest

from annotation.team.class_lists import read_class_file, read_pasted
from baobian.errors import InputError
from corpus.formats import Source

CLASS = [("02024001", "张三"), ("2024002", "欧阳 Li")]


def names(listed):
    return [(person.username, person.real_name) for person in listed.people]


def left_out(listed):
    return [(each.line, each.text) for each in listed.left_out]


@pytest.mark.parametrize(
    "text",
    [
        "02024001 张三\n2024002 欧阳 Li",
        "\r\n02024001\t张　三\r\n\r\n２０２４００２\t欧阳 Li\r\n",
        "张三，02024001\n欧阳 Li，2024002",
        "学号 姓名\n02024001 张三\n2024002 欧阳 Li",
        "序号\t姓名\t学 号\t班级\n1\t张三\t'02024001\t一班\n2\t欧阳 Li\t2024002\t一班",
        "一班，名单\n学号 姓名\n02024001，张三\n2024002 欧阳 Li",
        "1. 02024001 张三\n2、欧阳 Li，2024002",
        "学号 姓名\n1. 02024001 张三\n2、2024002 欧阳 Li",
        "学号，姓名\n1. 02024001，张三\n2、2024002，欧阳 Li",
        "序号 学号 姓名\n1. 02024001 张三\n2. 2024002 欧阳 Li",
        "02024001张三\n2024002 欧阳 Li",
        "学号 姓名 性别\n02024001 张三\n2024002 欧阳 Li 女",
        "User name,Real name\n02024001,张三\n2024002,欧阳 Li",
    ],
)
def test_a_list_is_read_however_it_was_pasted(text):
    assert names(read_pasted(text)) == CLASS


@pytest.mark.parametrize("encoding", ["gb18030", "utf-8-sig", "utf-16"])
def test_a_table_is_read_under_its_title_in_any_encoding(encoding):
    text = "一班名单,,\r\n序号,学号,姓名\r\n1,02024001,张三\r\n2,2024002,欧阳 Li\r\n"
    assert names(read_class_file(Source("名单.csv", text.encode(encoding)))) == CLASS


def test_the_numbers_of_a_sign_up_list_are_not_user_names():
    people = read_pasted("1. 张三\n2.李四\n3.a5 王五")
    assert names(people) == [("张三", ""), ("李四", ""), ("3.a5", "王五")]


def test_real_names_alone_become_user_names():
    assert names(read_pasted("姓名\n张 三\nLi Si")) == [("张三", "张三"), ("Li.Si", "Li Si")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2024001 张三", "Line 1: This line holds more"),
        ("学号,姓名\n2.02E+11,张三", "Line 2: The spreadsheet shortened"),
        ("张三 李四 王五", "Line 1: This line holds more"),
        ("学号,姓名", "Nobody was found"),
        ("a1\n" * 1001, "1000 people at most"),
    ],
    ids=["columns", "names", "number", "empty", "long"],
)
def test_a_list_that_could_be_misread_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_pasted(text)


@pytest.mark.parametrize(
    ("line", "name", "rest"),
    [
        ("9001 张三 男", "张三", "男"),
        ("9001\t张三\t男", "张三", "男"),
        ("9001，张三 男", "张三", "男"),
        ("9001 张　三 女", "张三", "女"),
        ("张三 男 9001", "张三", "男"),
        ("9001 男 张三", "张三", "男"),
        ("9001 张三 男 计算机系", "张三", "男 计算机系"),
        ("9001 Li Si Female", "Li Si", "Female"),
        ("9001 李 男", "李男", None),
        ("9001 欧阳 娜娜", "欧阳娜娜", None),
        ("9001 买买提·艾力 男", "买买提·艾力", "男"),
        ("9001 买买提 • 艾力", "买买提·艾力", None),
        ("学号 姓名\n9001 张三 男", "张三", "男"),
        ("学号 姓名 性别\n9001 张 三 男", "张三", None),
        ("姓名 学号\nLi Si 9001", "Li Si", None),
    ],
)
def test_what_follows_a_name_is_left_out_and_shown(line, name, rest):
    listed = read_pasted(line)
    assert names(listed) == [("9001", name)]
    assert [each.text for each in listed.left_out] == [rest] * bool(rest)


@pytest.mark.parametrize("heading", ["", "学号 姓名", "学号\t姓名"])
@pytest.mark.parametrize(
    "title",
    [
        "2024级计算机1班 学生名单",
        "自然语言处理",
        "高等数学",
        "一班",
        "2024 秋季",
        "NLP class 2024",
        "Name list",
    ],
)
def test_titles_totals_and_notes_are_not_people(title, heading):
    gap = "\t" if "\t" in heading else " "
    people = f"2024001{gap}张三\n2024002{gap}李四"
    listed = read_pasted(f"{title}\n{heading}\n{people}\n合计 2人\n任课教师：王五")
    assert names(listed) == [("2024001", "张三"), ("2024002", "李四")]
    assert left_out(listed) == [(1, title), (5, "合计 2人"), (6, "任课教师：王五")]


@pytest.mark.parametrize(
    "total", ["合计,2人", "共2人,", ",2 人", "总人数：,2", "Total,2", "学号,姓名"]
)
def test_a_tables_total_or_repeated_heading_is_not_a_person(total):
    listed = read_class_file(Source("a.csv", f"学号,姓名\n1,张三\n{total}\n2,李四".encode()))
    assert names(listed) == [("1", "张三"), ("2", "李四")]
    assert [each.line for each in listed.left_out] == [3]


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("一班名单\n张 三 男\n李四\n共 2 人", [("张三", ""), ("李四", "")]),
        ("zhangsan 张三\n9002 鲁班\n王五\n9004 共青", None),
        ("张三\n9002 李四", None),
        ("2024 张三\n2025 李四", [("2024", "张三"), ("2025", "李四")]),
        ("买买提·艾力\n张三", [("买买提.艾力", "买买提·艾力"), ("张三", "")]),
        ("姓名\n买买提•艾力", [("买买提.艾力", "买买提·艾力")]),
    ],
)
def test_people_who_look_a_little_odd_stay(text, people):
    everyone = [(*line.split(), "")[:2] for line in text.splitlines()]
    assert names(read_pasted(text)) == (people or everyone)
