import pickle

import pytest

import fca_explore as fca

DERIVED = {
    "projection": lambda lat: lat.project(lat.attributes[:5]),
    "selection": lambda lat: lat.select(objects=lat.context.objects[:5]),
    "having": lambda lat: lat.select(having=lat.attributes[1]),
    "both": lambda lat: lat.project(lat.attributes[:5]).select(having=lat.attributes[1]),
}


def copied(value):
    return pickle.loads(pickle.dumps(value))


@pytest.fixture(params=DERIVED)
def derived(request):
    return DERIVED[request.param](fca.datasets.load("living_beings").lattice())


def test_a_derived_lattice_pickles_before_and_after_use(derived):
    for _ in range(2):
        copy = copied(derived)
        assert copy == derived
        assert copy.origin == derived.origin
        assert [c.extent for c in copy] == [c.extent for c in derived]
        assert copy.draw_classes().to_svg() == derived.draw_classes().to_svg()


def test_its_concepts_rules_and_diagrams_pickle(derived):
    for concept in derived.top, derived[-1]:
        assert (copied(concept).intent, copied(concept).extent) == (concept.intent, concept.extent)
    for rules in derived.rules(minconf=0.5), derived.canonical_basis():
        assert len(rules)
        assert copied(rules).to_dataframe().equals(rules.to_dataframe())
    for diagram in derived.draw(minconf=0.5), derived.draw_classes():
        assert copied(diagram).to_svg() == diagram.to_svg()


def test_concepts_from_a_loop_pickle(derived):
    assert [c.intent for c in copied(list(derived))] == [c.intent for c in derived]
