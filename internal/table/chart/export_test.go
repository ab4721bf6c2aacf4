package chart

// HeatMap returns a heat map of one row.
func HeatMap(row, columns, cells []Value) Chart {
	return &heatMap{rows: row, columns: columns, cells: [][]Value{cells}}
}
