// Package backstage lets this module's packages share what users must not come to rely on.
// A public type embeds a Door under an unexported name, and only this module can open it.
package backstage

// A Door holds the part of a public type that is for this module alone.
type Door[T any] struct{ inside T }

func (d *Door[T]) place() *T { return &d.inside }

// An Owner points to a struct that embeds a Door.
type Owner[T any] interface{ place() *T }

// Put stores a value behind the owner's door.
func Put[T any](owner Owner[T], value T) { *owner.place() = value }

// Open returns what is behind the owner's door.
func Open[T any](owner Owner[T]) T { return *owner.place() }
