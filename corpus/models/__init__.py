from corpus.models import imports  # noqa: F401
from corpus.models.curation import Subset
from corpus.models.documents import Corpus, Document, Sentence

__all__ = ["Corpus", "Document", "Sentence", "Subset"]
