//go:build !linux

package addressspace

func narrow() (restore func()) { return func() {} }
