"""The command line and the renderers. Only this layer prints."""

import gc

# Nearly all that a run makes stays in use, so the usual search for cycles every 700 objects finds none.
# It is set here, before the imports, which make most of the objects of a short run.
gc.set_threshold(100_000)
