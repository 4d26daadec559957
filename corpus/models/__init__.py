from corpus.models import duplicates, imports, statistics  # noqa: F401
from corpus.models.documents import Corpus, Document, Sentence
from corpus.models.subsets import Subset

__all__ = ["Corpus", "Document", "Sentence", "Subset"]
