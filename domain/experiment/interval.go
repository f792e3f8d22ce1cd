package experiment

import "math"

// margin95 is half the width of the 95% confidence interval for the mean of two or more values, by Student's t.
func margin95(values []float64, mean float64) float64 {
	var squares float64
	for _, v := range values {
		squares += (v - mean) * (v - mean)
	}
	n := float64(len(values))
	return criticalT(len(values)-1) * math.Sqrt(squares/(n-1)/n)
}

// criticalT is the t within which 95% of the distribution lies.
func criticalT(degrees int) float64 {
	low, high := 0.0, math.Pi/2
	for range 52 {
		if middle := (low + high) / 2; massWithin(middle, degrees) < 0.95 {
			low = middle
		} else {
			high = middle
		}
	}
	return math.Sqrt(float64(degrees)) * math.Tan(low)
}

// massWithin is the chance that |T| is below √degrees·tan(angle). For whole degrees of freedom that is a finite series.
func massWithin(angle float64, degrees int) float64 {
	sin, cos := math.Sincos(angle)
	sum, term, odd := 0.0, 1.0, degrees%2
	for k := 1 + odd; k < degrees; k += 2 {
		sum += term
		term *= cos * cos * float64(k) / float64(k+1)
	}
	if odd == 1 {
		return (angle + sin*cos*sum) * 2 / math.Pi
	}
	return sin * sum
}
