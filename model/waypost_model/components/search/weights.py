"""The weights of a search score. A cosine of the query's vector and the component's weighs 1."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Weights:
    words: float = 0.08
    javadoc_words: float = 0.06
    words_without_vector: float = 0.75
    """Until a component has its vector, its words take the place of the cosine."""
    class_named: float = 0.06
    method_named: float = 0.03
    types: float = 1.2

    documented: float = 0.24
    call_usage: float = 0.19
    class_usage: float = 0.28
    not_a_method: float = -0.15
    deprecated: float = -0.4
    not_public: float = -0.08
    own_code: float = 0.22
    """The workspace's components are wanted more than their small usage says."""
    curated: float = 0.12


WEIGHTS = Weights()
