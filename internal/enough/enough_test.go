package enough

import "testing"

func TestStopReachesInnerContextsOnly(t *testing.T) {
	outer, _ := With(t.Context())
	middle, stop := With(outer)
	inner, _ := With(middle)
	if Reached(t.Context()) || Reached(inner) {
		t.Fatal("reached before stop")
	}
	stop()
	if Reached(outer) || !Reached(middle) || !Reached(inner) || inner.Err() != nil {
		t.Errorf("outer %v, middle %v, inner %v, error %v", Reached(outer), Reached(middle), Reached(inner), inner.Err())
	}
}
