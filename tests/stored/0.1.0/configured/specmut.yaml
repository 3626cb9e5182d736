# The options of `specmut audit`, without their dashes. Flags override them.
path: system.yaml
target: interpreted

# To audit your own implementation, name its adapter:
# target: process
# adapter: [python3, adapter.py]

# scenarios: scenarios
# gate: [make lint]
# tests: make test
