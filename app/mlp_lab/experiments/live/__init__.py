"""The playground: a run that is watched, changed, saved and resumed as it trains."""
