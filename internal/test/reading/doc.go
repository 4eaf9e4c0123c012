// Package reading tests a Reader and an Assembler with all that is behind them: every format, in
// every envelope and carrier, read in every way.
package reading
