name: A file is read wrongly
description: sigmaconv refuses a Sigma Chess file, or what it makes of one is wrong.
body:
  - type: textarea
    id: wrong
    attributes:
      label: What is wrong?
      description: What did you run, what came out, and what did you expect?
    validations:
      required: true
  - type: textarea
    id: explained
    attributes:
      label: The file, explained
      description: >
        Run `sigmaconv explain FILE > explained.txt`, and paste or attach the result, or else the error.
        It leaves out deleted games and leftover memory. Add `--no-text` to hide names and comments too,
        and `--game N` if one game is wrong. Attach the file itself only if all that it ever held may be public.
    validations:
      required: true
  - type: input
    id: versions
    attributes:
      label: Versions
      description: The output of `sigmaconv --version`, and the version of Sigma Chess if you know it.
