# Copy into .gitlab-ci.yml. Build environment/Containerfile, push it to your registry, and replace
# DOCSBUILD_IMAGE with its name.
docs:
  stage: test
  image: DOCSBUILD_IMAGE
  interruptible: true
  variables:
    GIT_DEPTH: "0"
  script:
    - docsbuild check --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"

pages:
  stage: deploy
  image: DOCSBUILD_IMAGE
  variables:
    # The revision that the pages show is counted from the last tag.
    GIT_DEPTH: "0"
  script:
    - docsbuild build --out public
  artifacts:
    paths: [public]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
