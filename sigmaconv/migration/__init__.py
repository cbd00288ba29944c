"""An archive: a catalogue that only grows, and outputs that are made from its entries.

    sources ─▶ survey ─▶ entering ─▶ catalogue ─▶ plan ─▶ making ─▶ outputs, reports

A *source* is what a user names. An *entry* is one path and content in it, and its *stem* is the
start of its outputs' paths. Its *supply* is where its content can be had now.

Start at `run`. `manifest` has the values, and `choices` a run's options. `making` hands jobs to
`work` in other processes, and `folder` puts their files in place, with a `journal` against
crashes. `verify` checks them later. Only `legacy` knows what releases before 2.0.0 wrote.
"""
