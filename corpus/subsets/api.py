"""Random samples of a corpus."""

from rest_framework import serializers
from rest_framework.response import Response

from baobian.api.endpoints import JOB, ApiRequest, Call, endpoint, validated
from baobian.fields import model_field
from corpus import access
from corpus.models import Subset
from corpus.subsets import services
from corpus.subsets.sampling import MAX_DRAWN


class NewSubset(serializers.Serializer):
    name = model_field(Subset, "name")
    size = serializers.IntegerField(
        min_value=1, max_value=MAX_DRAWN, help_text="How many documents to take from each stratum."
    )
    by = serializers.ChoiceField(
        services.STRATA,
        default="",
        help_text="Each domain or medium is a stratum. If empty, the whole corpus is one.",
    )
    seed = serializers.IntegerField(min_value=0, max_value=services.MAX_SEED, default=1)


@endpoint(
    GET=Call(
        "List subsets",
        description="""Each is `{id, name, by, size, seed, strata, documents, short, job}`.
        `short` lists the strata that had fewer than `size` documents, and gave all of them.""",
    ),
    POST=Call(
        "Sample a subset",
        NewSubset,
        reply=JOB,
        description="""The subset appears when the job is done. The same document ids and seed
        give the same sample, and a larger sample contains the smaller. The limits are 200,000
        documents and 1,000 strata.""",
    ),
)
def subset_list(request: ApiRequest, corpus_id: int) -> Response:
    corpus = access.ready_corpus_for(request.user, corpus_id)
    if request.method == "GET":
        return Response([services.describe(each) for each in corpus.subsets.order_by("pk")])
    job = services.draw_subset(request.user, corpus_id, **validated(NewSubset, request.data))
    return Response({"job": job.pk}, status=202)


@endpoint(DELETE="Delete a subset")
def subset(request: ApiRequest, corpus_id: int, subset_id: int) -> Response:
    """Its documents stay in the corpus. Replies 204, or 409 if a project or campaign uses it."""
    services.delete_subset(request.user, corpus_id, subset_id)
    return Response(status=204)
