"""The locator's best guess for a pair that it rejects, so that the curves can be tried alone."""

import numpy as np

from forensics_app.analysis.pictures.layout import Field, first_look, window_of
from forensics_app.analysis.pictures.locate import Location
from forensics_app.analysis.pictures.located import Part
from forensics_app.ccdae import geometry
from forensics_app.models.toolkit import Toolkit


def best_guess(rejected: Location, toolkit: Toolkit) -> Location:
    """The strongest first look, however weak; where there is none, the whole of both pictures."""
    a, b = rejected.a, rejected.b
    mapping, outline = geometry.scaling(*(np.array(b.size) / a.size)), a.frame
    for proposal in first_look(Field(a, a.detail), Field(b, b.detail), toolkit):
        if len(proposal.places) >= 3:
            mapping, outline = proposal.mapping, window_of(a, b, proposal)
            break
    guess = Part("layout", mapping, outline, geometry.carry(mapping, outline), 0, 0.0)
    return Location(a, b, (guess,))
