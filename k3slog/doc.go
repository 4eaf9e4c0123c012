// Package k3slog reads the mixed stream of k3s and RKE2, and so any log of a control plane.
package k3slog
