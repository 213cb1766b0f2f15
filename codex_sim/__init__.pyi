from . import analysis as analysis
from .batch.run import open_run as open_run
from .engine.registry import register as register
from .environment.turns import env as env
from .environment.vector import vector_env as vector_env
from .errors import IllegalMove as IllegalMove
from .errors import InputError as InputError
from .learning.train import train as train
from .reports.writing import report as report
from .studies.advice import advise as advise
from .studies.library import balance as balance
from .studies.library import compare as compare
from .studies.library import leave_out as leave_out
from .studies.library import objectives as objectives
from .studies.library import price as price
from .studies.library import sweep as sweep
from .studies.library import tournament as tournament
from .studies.library import tune as tune
from .studies.review import review as review
from .studies.simulate import simulate as simulate
from .tables.loading import load as load

__version__: str
