package eval

import (
	"context"

	"github.com/savant/savant/internal/base/num"
)

// Bounds answers a query that is one `prob` or `mean` of a process by package space, however small the process is.
func (m *Machine) Bounds(ctx context.Context, query int) (x num.Num, err error) {
	if err := m.begin(ctx); err != nil {
		return x, err
	}
	defer m.catch(query, &err)
	return m.newCompiler(exactly).processMean(findProcessMean(m.program.Queries[query].Body))(), nil
}
