# Judges a solution on every push. Copy this file to .github/workflows/, set the two values under
# `env`, and set the repository variable GRADELIGHT_GIT to the address of gradelight's repository.
name: Check the solution

on: [push, pull_request]

permissions:
  contents: read

env:
  SOLUTION: solution.cpp
  PROBLEM: mirror-install

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4

      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/gradelight
          # Change the number to get a newer gradelight.
          key: gradelight-1-${{ runner.arch }}

      - name: Install gradelight
        if: steps.cache.outputs.cache-hit != 'true'
        env:
          GRADELIGHT_GIT: ${{ vars.GRADELIGHT_GIT }}
        run: cargo install --locked --git "${GRADELIGHT_GIT:?is not set}" gradelight

      - name: Run the cases
        run: gradelight test "$SOLUTION" -p "$PROBLEM" --junit junit.xml --html report.html

      - name: Search for an input that it gets wrong
        run: gradelight stress "$SOLUTION" -p "$PROBLEM" --seed 1 --runs 2000

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: reports
          path: |
            junit.xml
            report.html
            cases/*/found/
