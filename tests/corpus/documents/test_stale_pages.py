"""Two tabs on one corpus: the older one changes nothing unseen, and what is final asks first."""

import re
from html import unescape

import pytest

from annotation.documents.splits import correct_split
from corpus import queries
from corpus.documents import services as documents
from corpus.duplicates import services as duplicates
from corpus.models import Corpus, Sentence
from corpus.subsets.services import draw_subset
from tests.factories import make_corpus, make_user, run_jobs

pytestmark = pytest.mark.django_db
TEXT = "屏幕很好。电池很差。物流很快。"


@pytest.fixture
def corpus(client):
    made = make_corpus(make_user(is_organizer=True), [TEXT, TEXT, "别的"], split="auto")
    client.force_login(made.owner)
    return made


def hidden_in(page):
    found = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page.text)
    return {name: unescape(value) for name, value in found}


def open_tab(client, corpus, path):
    """Returns the function that posts its form."""
    address = f"/corpora/{corpus.pk}/{path}"
    hidden = hidden_in(client.get(address))
    return lambda **fields: client.post(address, hidden | fields, follow=True)


def confirm(client, page):
    return client.post(page.request["PATH_INFO"], hidden_in(page))


def aside(corpus):
    return list(queries.excluded_documents(corpus).values_list("position", flat=True))


def test_old_settings_keep_the_name_that_another_tab_gave(client, corpus):
    save = open_tab(client, corpus, "settings/")
    documents.change_corpus(corpus.owner, corpus.pk, name="新名")
    save(name=corpus.name, credit="来源")
    assert Corpus.objects.values_list("name", "credit").get() == ("新名", "来源")


def test_an_old_dictionary_does_not_replace_a_newer_one(client, corpus):
    save = open_tab(client, corpus, "dictionary/")
    documents.set_dictionary(corpus.owner, corpus.pk, words="给力")
    assert "Someone changed this" in save(words="坑爹").text
    save(words="")
    assert Corpus.objects.get().dictionary == "给力"


def test_an_old_page_does_not_join_more_than_it_showed(client, corpus):
    press = open_tab(client, corpus, "documents/0/")
    correct_split(corpus.owner, corpus.pk, 0, join=5)
    assert "changed after you opened" in press(join=10).text
    assert Sentence.objects.filter(document__position=0).count() == 2
    open_tab(client, corpus, "documents/0/")(join=10)
    assert Sentence.objects.filter(document__position=0).count() == 1


def test_two_tabs_that_each_keep_another_copy_do_not_set_both_aside(client, corpus):
    duplicates.start_scan(corpus.owner, corpus.pk)
    run_jobs()
    first, second = (open_tab(client, corpus, "duplicates/") for _ in range(2))
    first(aside=0)
    refused = second(aside=1)
    assert "changed after you opened" in refused.text
    assert refused.redirect_chain[0][0].endswith("#top")
    assert aside(corpus) == [0]


def test_bringing_all_back_asks_again_if_there_are_more_by_then(client, corpus):
    duplicates.set_excluded(corpus.owner, corpus.pk, [0], aside=True)
    asking = open_tab(client, corpus, "aside/")(all_back="")
    duplicates.set_excluded(corpus.owner, corpus.pk, [1], aside=True)
    again = confirm(client, asking)
    assert "Documents to restore: 2." in again.text
    assert aside(corpus) == [0, 1]
    confirm(client, again)
    assert aside(corpus) == []


def test_deleting_a_subset_or_a_corpus_asks_first(client, corpus):
    draw_subset(corpus.owner, corpus.pk, name="样本", size=1)
    run_jobs()
    whole = client.post(f"/corpora/{corpus.pk}/delete/")
    part = client.post(f"/corpora/{corpus.pk}/subsets/{corpus.subsets.get().pk}/delete/")
    assert "Documents: 3. Subsets: 1." in whole.text
    assert corpus.subsets.exists()
    confirm(client, part)
    again = confirm(client, whole)
    assert "Documents: 3. Subsets: 0." in again.text
    confirm(client, again)
    run_jobs()
    assert not Corpus.objects.exists()
