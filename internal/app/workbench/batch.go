package workbench

import (
	"ptxplay/emulate"
	"ptxplay/internal/base/document"
)

// Batch prepares a launch to be run on many inputs. The build must be able to run. The error is a *RequestError.
func (b *Build) Batch(launch document.Launch, options emulate.Options) (*emulate.Batch, error) {
	entry, err := b.bind(&launch)
	if err != nil {
		return nil, err
	}
	batch, err := b.program.Batch(launch, b.within(options.Limits))
	if err != nil {
		return nil, entry.misfit(err)
	}
	batch.Turn = options.Turn
	return batch, nil
}

// Width is the number of bits that a scalar has in the source.
func (p Param) Width() int { return p.integerWidth() }
