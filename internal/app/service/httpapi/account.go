package httpapi

// endlessCredit is what the account always has, since clients stop when it runs out.
const endlessCredit = 1_000_000_000

type (
	credit[Data any] struct {
		Success bool `json:"success"`
		Data    Data `json:"data"`
	}
	creditV2 struct {
		Remaining int     `json:"remainingCredits"`
		Plan      int     `json:"planCredits"`
		Start     *string `json:"billingPeriodStart"`
		End       *string `json:"billingPeriodEnd"`
	}
	creditV1 struct {
		Remaining int     `json:"remaining_credits"`
		Plan      int     `json:"plan_credits"`
		Start     *string `json:"billing_period_start"`
		End       *string `json:"billing_period_end"`
	}
	concurrency struct {
		Success bool `json:"success"`
		Now     int  `json:"concurrency"`
		Most    int  `json:"maxConcurrency"`
	}
)

// accountRoutes are how clients test a login.
func (a API) accountRoutes() []route {
	left := creditV2{Remaining: endlessCredit, Plan: endlessCredit}
	return []route{
		get("/v2/team/credit-usage", "Say that there is credit", func() credit[creditV2] { return credit[creditV2]{true, left} }),
		get("/v1/team/credit-usage", "Say that there is credit", func() credit[creditV1] { return credit[creditV1]{true, creditV1(left)} }),
		get("/v2/concurrency-check", "Count the scrapes that are running", func() concurrency {
			now, most := a.Service.Load()
			return concurrency{true, now, most}
		}),
	}
}
