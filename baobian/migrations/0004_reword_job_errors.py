"""A job stores its error's English text, by which the translation is found."""

from typing import Any

from django.db import migrations

REWORDED = {
    "A lexicon holds %(most)s words at most.": "A lexicon can have at most %(most)s words.",
    "A project needs annotators: two or more to settle items.": "A project needs annotators. Two or more are needed to settle items.",
    "A sample holds at most %(documents)s documents, from at most %(strata)s domains or media.": "A sample can have at most %(documents)s documents, from at most %(strata)s domains or media.",
    "Choosing the counts needs at least %(least)s examples labelled with an emotion, and found %(found)s. Give more, or turn “search” off.": "The parameter search needs at least %(least)s examples labelled with an emotion, and found %(found)s. Add more, or turn “search” off.",
    "Every document is set aside, so there is nothing to study.": "All documents are excluded, so there is nothing to study.",
    "Every document of the corpus is set aside.": "Every document of the corpus is excluded.",
    "Every topic came out with the same emotion. Try another seed, more topics or the method “plsa-seeded”.": "All topics got the same emotion. Try another seed, more topics or the method “plsa-seeded”.",
    "Items are being added. Wait until that has ended.": "Items are being added. Wait until that has finished.",
    "No document holds any of these topics or words.": "No document contains any of these topics or words.",
    "No labels were found. Name the format, or a column “label”.": "No labels were found. Choose the format, or name a column “label”.",
    "No model learns from this kind of project.": "This kind of project does not support learning.",
    "Project %(id)s is not one of yours that can judge this track.": "Project %(id)s is not yours, or cannot provide the gold for this track.",
    "Runs have answered these topics, so they must stay.": "Runs have been submitted for these topics, so the topics cannot be changed.",
    "Teams have sent runs, so the track must stay.": "Teams have submitted runs, so the track cannot be deleted.",
    "The campaign has the track “%(track)s” already.": "The campaign already has the track “%(track)s”.",
    "The corpus is gone, because its first import failed.": "The corpus was deleted because its first import failed.",
    "The corpus is too one-sided for this method: %(positive)s texts lean positive and %(negative)s negative. Use one with plenty of both.": "The corpus is too one-sided for this method: %(positive)s texts seem positive and %(negative)s negative. Use a corpus with many of both.",
    "The download was cut short. Try again.": "The download was interrupted. Try again.",
    "The file holds no texts. Add the file that does.": "The file contains no texts. Also upload the file with the texts.",
    "The file names over %(most)s people.": "The file has more than %(most)s annotators.",
    "The filters leave no document. Loosen them.": "The filters remove every document. Make them less strict.",
    "The job met an internal error. The server's log has more.": "The job had an internal error. See the server's log.",
    "The method “neural” learns from labelled texts, and there are none.": "The method “neural” needs labelled texts to train on, and there are none.",
    "The project has another query for the topic %(id)s.": "The project has a different query for the topic %(id)s.",
    "The run is being scored again. Ask once that ends.": "The run is being scored again. Try again when scoring has finished.",
    "The runs hold nothing to judge.": "The runs contain nothing to judge.",
    "The texts are one-sided: too few adjectives are set against others by a negator or a word such as 但是. Use more varied text, or the method “blend”.": "The texts are too one-sided: too few adjectives are contrasted by a negator or a word such as 但是. Use more varied text, or the method “blend”.",
    "The topic id “%(id)s” has a space, which no run can hold.": "The topic id “%(id)s” has a space, which run files do not allow.",
    "The topics did not separate praise from blame. Try another seed, more topics or another method.": "The topics did not separate positive from negative. Try another seed, more topics or another method.",
    "The worker kept stopping on this job. It may lack memory.": "The worker kept stopping on this job. It may not have enough memory.",
    "There are too few different texts (%(count)s) for %(wanted)s clusters.": "There are too few distinct texts (%(count)s) for %(wanted)s clusters.",
    "These accounts are not yours to manage: %(names)s. Import their answers under other names, or ask an admin to import them.": "You do not manage these accounts: %(names)s. Import their answers under other names, or ask an admin to import them.",
    "This method finds all the texts equally far apart.": "With this method, all the texts are equally far apart, so they cannot be clustered.",
    "This method needs at least %(least)s different texts with emotion words that recur, and found %(found)s. Use a larger corpus or a fuller lexicon.": "This method needs at least %(least)s distinct texts with repeated emotion words, and found %(found)s. Use a larger corpus or a larger lexicon.",
    "This method needs at least %(least)s different texts with words that recur, and found %(found)s. Use a larger corpus.": "This method needs at least %(least)s distinct texts with repeated words, and found %(found)s. Use a larger corpus.",
    "This method needs both positive and negative words of the lexicon to recur in the corpus. Use a fuller lexicon, or a corpus with more opinions.": "This method needs both positive and negative lexicon words that are repeated in the corpus. Use a larger lexicon, or a corpus with more opinions.",
    "This method needs recurring words of at least 2 emotions, and found %(found)s. Use a more varied corpus or a fuller lexicon.": "This method needs repeated words of at least 2 emotions, and found %(found)s. Use a more varied corpus or a larger lexicon.",
    "This method takes nothing from “%(name)s”. Leave it out.": "This method cannot use anything in “%(name)s”. Remove it from the selection.",
    "This track has its project already.": "This track already has a project.",
    "Whoever makes or can read the test gold cannot be in a team: %(names)s.": "People who annotate or can read the test gold cannot join a team: %(names)s.",
    "You have no release %(number)s of a project %(id)s that suits this track.": "Release %(number)s of project %(id)s does not exist, is not yours, or does not suit this track.",
    "“%(name)s” cannot be a user name. Give this person another.": "“%(name)s” is not a valid user name. Give this person another name.",
    "“%(release)s” would give teams nothing: it has no train or dev row apart from the campaign's test texts and topics. Use a release of other documents.": "“%(release)s” has no train or dev rows left once the campaign's test texts and topics are removed. Use a release of other documents.",
}


def reword(apps: Any, _editor: Any) -> None:
    failed = apps.get_model("baobian", "Job").objects.filter(error__message__in=list(REWORDED))
    for job in failed.only("error"):
        job.error["message"] = REWORDED[job.error["message"]]
        job.save(update_fields=["error"])


class Migration(migrations.Migration):
    dependencies = [("baobian", "0003_handed_password")]
    operations = [migrations.RunPython(reword, migrations.RunPython.noop)]
