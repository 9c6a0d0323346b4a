//! Lines calls up, and meanwhile reports progress and obeys a cancellation.

use std::{sync::Arc, time::Duration};

use rmcp::{ErrorData, RoleServer, model::ProgressNotificationParam, service::RequestContext};
use tokio::{
    io::{self, AsyncRead},
    sync::Mutex,
};

const PROGRESS_EVERY: Duration = Duration::from_millis(500);

/// Calls take turns in the order that they came, so that one sees what the one before has written.
#[derive(Clone, Default)]
pub(super) struct Turns(Arc<Mutex<()>>);

impl Turns {
    /// A call that is cancelled is dropped, and then gives up its turn.
    pub(super) async fn run<T>(
        &self,
        context: &RequestContext<RoleServer>,
        call: impl Future<Output = Result<T, ErrorData>>,
    ) -> Result<T, ErrorData> {
        let work = async {
            let _turn = self.0.lock().await;
            call.await
        };
        tokio::select! {
            biased;
            () = context.ct.cancelled() => Err(ErrorData::internal_error("it was cancelled", None)),
            result = work => result,
            never = report_progress(context) => match never {},
        }
    }

    /// Standard input, whose end waits until every call has been answered.
    pub(super) fn stdin(&self) -> impl AsyncRead + use<> {
        let ((reader, mut writer), turns) = (io::duplex(1 << 16), self.clone());
        tokio::spawn(async move {
            _ = io::copy(&mut io::stdin(), &mut writer).await;
            // The last requests must join the line first.
            tokio::time::sleep(Duration::from_millis(50)).await;
            drop(turns.0.lock().await);
        });
        reader
    }
}

/// Counts the seconds spent, since how much there is to do shows only on the way.
async fn report_progress(context: &RequestContext<RoleServer>) -> std::convert::Infallible {
    let mut spent = Duration::ZERO;
    loop {
        tokio::time::sleep(PROGRESS_EVERY).await;
        spent += PROGRESS_EVERY;
        if let Some(token) = context.meta.get_progress_token() {
            let progress = ProgressNotificationParam::new(token, spent.as_secs_f64());
            _ = context.peer.notify_progress(progress.with_message("seconds at work")).await;
        }
    }
}
