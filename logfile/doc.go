// Package logfile reads logs where they lie: in files, folders, pipes and support
// bundles, compressed or not. By default it reads every format that k3slog does.
//
// [Find] surveys every file, to tell logs from the rest. It learns from
// their paths who wrote them, and gives a year and a zone to those that carry none.
// The [Set] that it returns can be read in three ways, and unless it is of a pipe, as often as needed:
//
//   - [Set.Events] yields all events, merged by time.
//   - [Set.Each] hands them out on all cores, for work in which order between logs
//     does not matter, such as counting.
//   - [Set.Print] turns them into text on all cores, and writes that merged by time.
//
// [Follow] yields events as they are written, through any rotation. [Live] and [Streams] read the
// streams of pods, and [FindFS] reads any file system.
//
// gzip, zstd, bzip2, xz, tar and zip are recognised by content, also within each
// other. Memory does not grow with the size of the logs. One bad file never stops the
// others: its error names it, and comes with their events.
//
// docs/logfile.md has the rules and the limits.
package logfile
