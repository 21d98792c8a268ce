name: toolpact
description: Hold a site to its tool contract and snapshot, replay its cases, and report what a pull request breaks.
inputs:
  against:
    description: The git revision to compare with. By default, the base of the pull request or merge group, or the commit before the push. Empty compares with none.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  config:
    description: The project's settings.
    default: toolpact.yaml
  comment:
    description: Whether to keep the report in one comment on the pull request. It needs the pull-requests write permission.
    default: "true"
  url:
    description: Another address for the site, such as a preview's.
    default: ""
  browser:
    description: The path of Chromium or Chrome. By default the first on PATH, and else Chromium is installed with apt.
    default: ""
  artifact:
    description: The name of the artifact that keeps the report. Empty keeps none.
    default: toolpact-report
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/toolpact-bin/" ./cmd/toolpact

    - name: Browser
      if: ${{ inputs.browser == '' && runner.os == 'Linux' }}
      shell: bash
      env:
        CONFIG: ${{ inputs.config }}
      run: |
        grep -Eq '(^|[[:space:]{,"])site"?:' "$CONFIG" || exit 0
        for name in chromium chromium-browser google-chrome google-chrome-stable chrome; do
          if command -v "$name" >/dev/null; then exit 0; fi
        done
        sudo=$(command -v sudo || true)
        $sudo apt-get update -qq
        $sudo apt-get install -y -qq --no-install-recommends chromium

    - name: Check
      shell: bash
      env:
        AGAINST: ${{ inputs.against }}
        CONFIG: ${{ inputs.config }}
        URL: ${{ inputs.url }}
        BROWSER_PATH: ${{ inputs.browser }}
        BEFORE_PUSH: ${{ github.event_name == 'push' && github.event.before || '' }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        PATH=$RUNNER_TEMP/toolpact-bin:$PATH
        report=$RUNNER_TEMP/toolpact.md
        rm -f "$report"

        fetch() { git fetch --quiet --no-tags "$@"; }
        shallow() { [ "$(git rev-parse --is-shallow-repository)" = true ]; }
        # Prints the commit of a revision, once the clone holds its merge base with HEAD.
        reach() {
          local commit
          if shallow; then fetch --deepen=50 origin "$(git rev-parse HEAD)" || true; fi
          if ! commit=$(git rev-parse --quiet --verify "$1^{commit}"); then
            fetch origin "${1#origin/}" && commit=$(git rev-parse "FETCH_HEAD^{commit}") || return
          fi
          # In part of the history, only an ancestor is sure to be the merge base.
          if shallow && ! git merge-base --is-ancestor "$commit" HEAD; then fetch --unshallow origin || return; fi
          git merge-base "$commit" HEAD >/dev/null && echo "$commit"
        }
        if [ -z "$AGAINST" ]; then
          base=
        elif [[ ! $AGAINST =~ ^0+$ ]] && base=$(reach "$AGAINST"); then
          :
        elif [ "$AGAINST" = "$BEFORE_PUSH" ] && base=$(reach "origin/$DEFAULT_BRANCH"); then
          # A new branch has all zeros there, and the commit before a forced push may be gone.
          echo "::notice::No commit from before this push can be had, so toolpact compares with $DEFAULT_BRANCH."
          if [ "$base" = "$(git rev-parse HEAD)" ]; then
            echo "::warning::This commit is the tip of $DEFAULT_BRANCH, so toolpact can find no change."
          fi
        else
          echo "::error::$AGAINST cannot be fetched, or shares no history with this commit."
          exit 2
        fi

        status=0
        toolpact check --config "$CONFIG" ${base:+--against "$base"} ${URL:+--url "$URL"} ${BROWSER_PATH:+--browser "$BROWSER_PATH"} \
          --format markdown --output "$report" --also github || status=$?
        if [ -f "$report" ]; then cat "$report" >> "$GITHUB_STEP_SUMMARY"; fi
        exit "$status"

    - name: Keep the report
      if: ${{ !cancelled() && inputs.artifact != '' }}
      continue-on-error: true # a second run in one workflow finds the name taken
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/toolpact.md
        if-no-files-found: ignore

    - name: Comment
      if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request.number }}
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        NUMBER: ${{ github.event.pull_request.number }}
        MARK: <!-- toolpact ${{ inputs.config }} -->
      run: |
        report=$(cat "$RUNNER_TEMP/toolpact.md" || echo "**toolpact could not check this change.** The job's log says why.")
        issues=repos/$GITHUB_REPOSITORY/issues
        comment() {
          earlier=$(gh api --paginate "$issues/$NUMBER/comments" --jq '.[] | select(.user.type == "Bot" and (.body | startswith(env.MARK))) | .id' | tail -n 1) || return
          if [ -n "$earlier" ]; then method=PATCH path=comments/$earlier; else method=POST path=$NUMBER/comments; fi
          printf '%s\n%s\n' "$MARK" "$report" | gh api --silent --method "$method" "$issues/$path" --field body=@-
        }
        # The token of a fork, or of a workflow without the permission, can only read.
        comment || echo "::warning::toolpact could not comment on the pull request. The job summary has the report."
