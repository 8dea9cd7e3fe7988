<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.trialview.trialview</id>
  <name>trialview</name>
  <summary>See what happened in machine-learning training runs</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Point trialview at a folder of training runs to see scalar charts, histograms, tensors and epoch tables, compare
      runs, and follow a job while it writes. It reads TensorBoard, SageMaker Debugger and AllenNLP output, console
      logs, CSV and HDF5, and needs no Python and no server.
    </p>
  </description>
  <launchable type="desktop-id">trialview.desktop</launchable>
  <provides>
    <binary>trialview</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
