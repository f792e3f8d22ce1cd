package gatewayhttp

import "time"

// workers reuses goroutines, since a new one grows its stack several times during a call. There is no limit on their number.
type workers chan func()

func (idle workers) start(job func()) {
	select {
	case idle <- job:
	default:
		go idle.work(job)
	}
}

func (idle workers) work(job func()) {
	const patience = time.Second
	for timer := time.NewTimer(patience); ; {
		job()
		timer.Reset(patience)
		select {
		case job = <-idle:
		case <-timer.C:
			return
		}
	}
}
