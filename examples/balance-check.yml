# Copy this to .github/workflows/ in the repository that holds your design, and set the
# repository variable BALANCE to what pip should install: a wheel in that repository, or
# git+https://... with a tag. A push that breaks a target in experiment.toml then fails.
name: Balance

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    env:
      BALANCE: ${{ vars.BALANCE }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install "$BALANCE"
      # Add --strict to fail on an undecided target too.
      - run: balance check experiment.toml --games 200000 --out runs/check
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: balance-report
          path: runs/check
