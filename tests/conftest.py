collect_ignore = ["firefox"]  # `make firefox` names it
