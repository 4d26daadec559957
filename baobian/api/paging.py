"""The API's paging parameters, apart from `baobian.paging` so that workers load no DRF."""

from rest_framework import serializers

from baobian.paging import MAX_ID


def limit_field(default: int = 100, most: int = 1000) -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=1, max_value=most, default=default, help_text="The most rows in one reply."
    )


def cursor_field(help_text: str, most: int = 2**63 - 1) -> serializers.IntegerField:
    """The default, 0, asks for the first page."""
    return serializers.IntegerField(min_value=0, max_value=most, default=0, help_text=help_text)


def page_field() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, default=1, help_text="The page's number.")


class Paging(serializers.Serializer):
    after = cursor_field("The `after` of the previous reply, to get the next page.", MAX_ID)
    limit = limit_field()


class PositionPaging(serializers.Serializer):
    start = cursor_field("The `next` of the previous reply, to get the next page.", 2**31 - 1)
    limit = limit_field()
