// Package etcdlog reads all that etcd writes.
package etcdlog
