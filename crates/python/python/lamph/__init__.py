"""Persistent homology that withstands noise and uneven density."""

from . import plot
from ._built import FilterFunction, FlagComplex
from ._compare import compare
from ._complex import diagram_from_complex
from ._compute import diagram, diagram_from_edges, diagram_from_matrix, diagrams, dissimilarity
from ._diagram import Diagram, Generator
from ._distances import Matching, bottleneck, matching, nearest, pairwise, wasserstein
from ._files import load, save
from ._filtrations import DTM, Alpha, CkNN, Filtration, Gaussian, Lambda, LambdaDTM, Rips
from ._geometry import hausdorff, mds
from ._images import Volume, diagram_from_image, diagrams_from_images
from ._kernel import GaussianKernel, LambdaKernel
from ._lamph import __version__
from ._loops import Loop, Loops, loops, loops_from_matrix
from ._persistence import Persistence
from ._points import Points
from ._summaries import compare_summaries
from ._summary_distances import pairwise_lp, pairwise_transport, recall, transport
from ._threads import get_threads, set_threads
from ._two_parameter import TwoParameterLandscape
from ._vectors import BettiCurve, Entropy, Histogram, Landscape, PersistenceImage, Silhouette
from ._verdict import Verdict

__all__ = [
    "DTM",
    "Alpha",
    "BettiCurve",
    "CkNN",
    "Diagram",
    "Entropy",
    "FilterFunction",
    "Filtration",
    "FlagComplex",
    "Gaussian",
    "GaussianKernel",
    "Generator",
    "Histogram",
    "Lambda",
    "LambdaDTM",
    "LambdaKernel",
    "Landscape",
    "Loop",
    "Loops",
    "Matching",
    "Persistence",
    "PersistenceImage",
    "Points",
    "Rips",
    "Silhouette",
    "TwoParameterLandscape",
    "Volume",
    "__version__",
    "bottleneck",
    "compare_summaries",
    "diagram",
    "diagram_from_complex",
    "diagram_from_edges",
    "diagram_from_image",
    "diagram_from_matrix",
    "diagrams",
    "diagrams_from_images",
    "dissimilarity",
    "get_threads",
    "hausdorff",
    "load",
    "loops",
    "compare",
    "Verdict",
    "loops_from_matrix",
    "matching",
    "mds",
    "nearest",
    "pairwise",
    "pairwise_lp",
    "pairwise_transport",
    "plot",
    "recall",
    "save",
    "set_threads",
    "transport",
    "wasserstein",
]
