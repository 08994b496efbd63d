# Copy this to .github/workflows/levels.yml. The repository's variable LEVELPROOF_IMAGE names a container image that
# has levelproof and whatever the generator needs.
name: Levels

on:
  schedule:
    - cron: '17 2 * * *'
  workflow_dispatch:
    inputs:
      accept:
        description: Make this run the baseline, even if it fails
        type: boolean
        default: false

permissions:
  contents: read

# Two runs at once would each lose the other's night from the history.
concurrency: levels

env:
  SEEDS: 1..1000

defaults:
  run:
    shell: bash

jobs:
  shard:
    runs-on: ubuntu-latest
    container: ${{ vars.LEVELPROOF_IMAGE }}
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - name: Fetch the baseline, so that the shard keeps its new failures before the known ones
        uses: actions/cache/restore@v4
        with:
          path: earlier
          key: levels-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: levels-
      - name: Check this shard's levels
        timeout-minutes: 120
        env:
          SHARD: ${{ strategy.job-index }}/${{ strategy.job-total }}
        run: |
          baseline=()
          if [[ -d earlier/baseline ]]; then baseline=(--baseline earlier/baseline); fi
          # Failed and undecided levels are for the merge to judge.
          levelproof run --gen-cmd 'python3 make_level.py {seed} {out}' --seeds "$SEEDS" --only reach \
            --label "$GITHUB_SHA" --shard "$SHARD" --out "shards/${SHARD%/*}" "${baseline[@]}" || [[ $? == [13] ]]
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shards
          overwrite: true
          retention-days: 3

  merge:
    needs: shard
    # Also after a shard has failed: the merge then names what is missing.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: ${{ vars.LEVELPROOF_IMAGE }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - name: Fetch the baseline and the history
        uses: actions/cache/restore@v4
        with:
          path: earlier
          key: levels-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: levels-
      - name: Merge, and compare with the baseline
        id: merge
        run: |
          mkdir -p earlier
          baseline=()
          if [[ -d earlier/baseline ]]; then baseline=(--baseline earlier/baseline); fi
          levelproof merge shards/* --out tonight --history earlier/history.sqlite "${baseline[@]}"
      - name: Write the job's summary
        if: ${{ !cancelled() }}
        run: |
          for page in tonight/diff.md tonight/summary.md; do
            if [[ -f $page ]]; then cat "$page" >>"$GITHUB_STEP_SUMMARY"; fi
          done
      - name: Move the baseline on
        if: ${{ !cancelled() }}
        env:
          IS_ACCEPTED: ${{ steps.merge.outcome == 'success' || inputs.accept }}
        run: |
          # A night that failed is no baseline, so a regression fails every night until it is dealt with.
          if [[ $IS_ACCEPTED == true || ! -d earlier/baseline ]] && grep -Eq '"missing": ?0\b' tonight/summary.json; then
            rm -rf earlier/baseline
            cp -r tonight earlier/baseline
          fi
      - name: Keep the baseline and the history
        uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: earlier
          key: levels-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: levels
          path: tonight
          overwrite: true
