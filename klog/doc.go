// Package klog reads the logs of Kubernetes components.
package klog
