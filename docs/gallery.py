"""Redraw the pictures in docs/images: ``python docs/gallery.py [FOLDER]``."""

import sys
from pathlib import Path

import fca_explore as fca


def pictures() -> dict[str, fca.Diagram]:
    mushroom = fca.datasets.load("mushroom")
    ten = fca.datasets.load("ten_mushrooms")
    iceberg = mushroom.lattice(minsupp=0.55)
    beings = fca.datasets.load("living_beings").lattice()
    projection = beings.project(["lives in water", "lives on land", "can move"])
    selection = beings.select(objects=["leech", "bream", "frog", "dog", "reed"])
    titanic = fca.datasets.load("titanic")
    return {
        "findings": titanic.findings("Survived").draw(),
        "target": titanic.project(["Sex", "Pclass"]).lattice(mincount=1).draw(target="Survived"),
        "mushroom": iceberg.draw(minconf=0.95),
        "titanic-2": ten.lattice().draw(),
        "titanic-3": iceberg.iceberg(0.85).draw(decimals=2),
        "titanic-4": iceberg.iceberg(0.7).draw(decimals=2),
        "titanic-5": iceberg.draw(decimals=2),
        "titanic-6": iceberg.draw_nested(inner=0.85, decimals=2),
        "titanic-7": iceberg.iceberg(0.7).draw(minconf=0.95, decimals=2),
        "titanic-9": ten.project(ten.attributes[:5]).lattice(minsupp=0.3).draw(),
        "living-beings": beings.draw(),
        "projection-classes": projection.draw_classes(),
        "projection": projection.draw(),
        "selection-classes": selection.draw_classes(),
        "odor": mushroom.lattice(0.06)
        .project(["odor", "bruises"])
        .draw(color="class: poisonous", size="support"),
        "by-support": iceberg.iceberg(0.7).draw(height="support", supports="count"),
        "neighbourhood": mushroom.lattice().draw_neighbourhood(
            ["odor: none", "cap color: white"], color="class: poisonous"
        ),
    }


def redraw(folder: Path) -> None:
    for name, diagram in pictures().items():
        diagram.save(folder / f"{name}.svg")


if __name__ == "__main__":
    redraw(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / "images")
