"""An archive: a catalogue that only grows, and outputs that are made from its entries.

    sources ─▶ survey ─▶ entering ─▶ catalogue ─▶ plan ─▶ making, work ─▶ outputs
                                         └─▶ reports

`run` strings these together, and is the place to start. `manifest` has the values. `folder` puts
files in place, with a `journal` against crashes. `supply` fetches an entry's content, from its
source or from the archive. Only `legacy` knows what releases before 2.0.0 wrote.
"""
