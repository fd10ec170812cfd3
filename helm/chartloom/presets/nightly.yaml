# For an archive that grows. A run is cut short before the next begins, which goes on from there.
schedule: "0 2 * * *"
deadlines:
  runSeconds: 79200
