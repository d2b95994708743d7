"""Formal Concept Analysis in JupyterLab: ``import fca_explore as fca``."""

from fca_explore import datasets
from fca_explore.api import scales
from fca_explore.api.closure_systems import next_closure, titanic
from fca_explore.api.concept import Concept
from fca_explore.api.context import Context, random_context
from fca_explore.api.dependencies import candidate_keys, dependency_lattice, functional_dependencies
from fca_explore.api.diagram import Diagram
from fca_explore.api.exploration import Exploration, explore_attributes
from fca_explore.api.factors import Factors
from fca_explore.api.findings import Finding, Findings, FindingsDiagram
from fca_explore.api.lattice import Lattice
from fca_explore.api.poset import Poset
from fca_explore.api.reading import as_context, load_lattice, read, read_context
from fca_explore.api.rule import Rule
from fca_explore.api.rules import Rules
from fca_explore.api.scan import Scan, scan
from fca_explore.core.errors import LimitError, NotDerivableError
from fca_explore.core.threads import set_threads
from fca_explore.formats.source import ReadingWarning
from fca_explore.rules.dialogue import Question

# Widgets load ipywidgets, so they are imported on first use.
lazy from fca_explore.widgets.editor.widget import ContextEditor, edit
lazy from fca_explore.widgets.exploration.widget import ExplorationWidget, ask_expert
lazy from fca_explore.widgets.explorer.widget import Explorer, explore
lazy from fca_explore.widgets.steps.widget import (
    StepThrough,
    step_next_closure,
    step_projection,
    step_titanic,
)

__all__ = [
    "Concept",
    "Context",
    "ContextEditor",
    "Diagram",
    "Exploration",
    "ExplorationWidget",
    "Explorer",
    "Factors",
    "Finding",
    "Findings",
    "FindingsDiagram",
    "Lattice",
    "LimitError",
    "NotDerivableError",
    "Poset",
    "Question",
    "ReadingWarning",
    "Rule",
    "Rules",
    "Scan",
    "StepThrough",
    "as_context",
    "ask_expert",
    "candidate_keys",
    "datasets",
    "dependency_lattice",
    "edit",
    "explore",
    "explore_attributes",
    "functional_dependencies",
    "load_lattice",
    "next_closure",
    "random_context",
    "read",
    "read_context",
    "scales",
    "scan",
    "set_threads",
    "step_next_closure",
    "step_projection",
    "step_titanic",
    "titanic",
]
